// Runs a small job with session code on Dataflow, and compares its answer with the local one.
// It needs PROJECT, REGION, BUCKET and credentials, and costs a few cents.
record Bird(String name, int letters) {}
int factor = 3;
var p = Pipeline.create();
var scores = p.apply(Create.of("owl", "finch", "owl"))
    .apply(MapElements.into(TypeDescriptor.of(Bird.class)).via(name -> new Bird(name, factor * name.length())))
    .apply("Check beamlab", Count.perElement());
var here = new HashSet<>(collect(scores));
var there = new HashSet<>(collect(scores, "--runner=DataflowRunner"));
if (!there.equals(here)) throw new AssertionError("Dataflow gave " + there + " instead of " + here);
System.out.println("Dataflow gave the local answer.");
