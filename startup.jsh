// beamlab in stock jshell:  jshell --startup startup.jsh
//
// A start-up file cannot compute a command. So the block below finds the checkout, builds it if
// needed, and writes the commands to a file, which the last line opens. Sessions share that file,
// so each holds a lock on it; the /env inside restarts this process, which lets the lock go.
{
  var cache = java.nio.file.Path.of(System.getProperty("user.home"), ".cache", "beamlab");
  String script;
  try {
    var home = new java.io.File(System.getenv().getOrDefault("BEAMLAB_HOME", "."));
    for (String argument : ProcessHandle.current().parent().get().info().arguments().orElse(new String[0])) {
      var folder = new java.io.File(argument.replaceFirst("^--?startup=", "")).getCanonicalFile().getParentFile();
      if (argument.endsWith("startup.jsh") && new java.io.File(folder, "beamlab").isFile()) home = folder;
    }
    var launcher = new java.io.File(home, "beamlab");
    if (!launcher.isFile()) throw new Exception("cannot find the checkout. Set BEAMLAB_HOME to it.");
    var builder = new ProcessBuilder("sh", launcher.getPath(), "build").redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    var build = builder.start();
    build.getInputStream().transferTo(System.out);
    var kit = new java.net.URL[] {new java.io.File(home, "src/launcher/target/kit/beamlab.jar").toURI().toURL()};
    script = build.waitFor() != 0 ? "/exit 1" : (String) new java.net.URLClassLoader(kit, ClassLoader.getPlatformClassLoader())
        .loadClass("dev.beamlab.launcher.kit.StockStartup").getMethod("script").invoke(null);
  } catch (Exception e) {
    System.out.println("beamlab: ".concat(e.getCause() == null ? e.getMessage() : e.getCause().getMessage()));
    script = "/exit 1";
  }
  java.nio.file.Files.createDirectories(cache);
  var lock = new java.io.RandomAccessFile(cache.resolve("session.lock").toFile(), "rw").getChannel();
  System.getProperties().put("beamlab.lock", lock.lock());
  var next = java.nio.file.Files.write(cache.resolve("session.part"), script.getBytes());
  java.nio.file.Files.move(next, cache.resolve("session.jsh"), java.nio.file.StandardCopyOption.ATOMIC_MOVE);
}
/open ~/.cache/beamlab/session.jsh
