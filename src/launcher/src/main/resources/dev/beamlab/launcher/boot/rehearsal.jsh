// Run once after each build, so that the classes a first session loads go into the archive.
var p = Pipeline.create();
record Bird(String name, int count) {}
var birds = p.apply("Birds", Create.of(new Bird("owl", 22), new Bird("finch", 95)));
var plurals = new HashMap<>(Map.of("owl", "owls"));
var names = birds.apply(MapElements.into(TypeDescriptors.strings()).via(bird -> plurals.getOrDefault(bird.name(), "")));
var letters = names.apply(ParDo.of(new DoFn<String, String>() {
  @ProcessElement public void process(@Element String name, OutputReceiver<String> out) {
    for (String letter : name.split("")) out.output(letter + "!");
  }
}));
show(letters.apply(Count.perElement()));
describe(birds);
graph(p);
p.run().waitUntilFinish();
