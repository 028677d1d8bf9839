package dev.beamlab.launcher;

import java.util.List;

/** A session that needs every kind of thing shipped, for the tests of each remote runner. */
final class Shipped {
  /** Leaves the collection {@code scores}. */
  static final String SESSION =
      """
      var p = Pipeline.create();
      String password = "hunter2";
      record Kind(String name, int letters) {}
      int factor = 2;
      var bonus = new HashMap<String, Integer>();
      bonus.put("finch", 100);
      class Rules { static int extra = 0; }
      Rules.extra = 1000;
      class Bird implements Serializable { String name; Bird(String name) { this.name = name; } public boolean equals(Object o) { return o instanceof Bird b && b.name.equals(name); } }
      class Owl extends Bird { Owl() { super(" Owl"); } }
      String clean(String s) { return s.strip().toLowerCase(); }
      class Score extends DoFn<String, KV<Kind, Integer>> { @ProcessElement public void go(@Element String s, OutputReceiver<KV<Kind, Integer>> out) { out.output(KV.of(new Kind(s, s.length()), -1)); } }
      var birds = p.apply("Birds", Create.<Bird>of(new Owl(), new Bird("finch"), new Bird("owl ")).withCoder(SerializableCoder.of(Bird.class)));
      var names = birds.apply("Clean", MapElements.into(TypeDescriptors.strings()).via(bird -> "replaced logic"));
      var names = birds.apply(password.isEmpty() ? "hunter3" : "Clean", MapElements.into(TypeDescriptors.strings()).via(bird -> clean(bird.name)));
      var suffix = p.apply("Suffix", Create.of("!")).apply(View.asSingleton());
      var totals = names.apply("Score", ParDo.of(new Score())).apply("Sum", Sum.integersPerKey());
      var scores = totals.apply("Format", ParDo.of(new DoFn<KV<Kind, Integer>, String>() { @ProcessElement public void go(ProcessContext c) { c.output(c.element().getKey().name() + "=" + c.element().getValue() + c.sideInput(suffix)); } }).withSideInputs(suffix));
      class Score extends DoFn<String, KV<Kind, Integer>> { @ProcessElement public void go(@Element String s, OutputReceiver<KV<Kind, Integer>> out) { out.output(KV.of(new Kind(s, s.length()), factor + bonus.getOrDefault(s, 0) + Rules.extra)); } }
      factor = 3;
      """;

  static final List<String> SCORES = List.of("finch=1103!", "owl=2006!");

  private Shipped() {}
}
