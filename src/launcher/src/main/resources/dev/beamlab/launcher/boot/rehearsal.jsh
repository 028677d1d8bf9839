// Run once after each build, so that the classes a first session loads go into the archive.
var p = Pipeline.create();
record Bird(String name, int count) {}
var birds = p.apply("Birds", Create.of(new Bird("owl", 22), new Bird("finch", 95)));
var names = birds.apply(MapElements.into(TypeDescriptors.strings()).via(bird -> bird.name()));
var letters = names.apply(ParDo.of(new DoFn<String, String>() {
  @ProcessElement public void process(@Element String name, OutputReceiver<String> out) {
    for (String letter : name.split("")) out.output(letter + "!");
  }
}));
show(letters.apply(Count.perElement()));
describe(birds);
graph(p);
p.run().waitUntilFinish();
// What the kernel loads besides.
dev.beamlab.session.host.RichScreen.Drawing.of(dev.beamlab.session.runs.Cards.of(birds).get());
new com.google.gson.Gson().toJson(Map.of(UUID.randomUUID().toString(), List.of(new Date())));
javax.crypto.Mac.getInstance("HmacSHA256").init(new javax.crypto.spec.SecretKeySpec(new byte[1], "HmacSHA256"));
java.nio.channels.Selector.open().close();
java.nio.channels.ServerSocketChannel.open().close();
