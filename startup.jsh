// beamlab in stock jshell:  jshell --startup startup.jsh
//
// A start-up file cannot compute a command. So the block below finds beamlab, builds it if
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
    if (!new java.io.File(home, "beamlab").isFile()) throw new Exception("cannot find its directory. Set BEAMLAB_HOME to it.");
    var kit = new java.io.File(home, new java.io.File(home, "kit").isDirectory() ? "kit" : "src/launcher/target/kit");
    var jar = new java.io.File(kit, "beamlab.jar");
    var boot = new java.io.File(kit, "boot");
    int status = 0;
    if (jar.isFile() && boot.isDirectory()) {
      new java.net.URLClassLoader(new java.net.URL[] {boot.toURI().toURL()}, null).loadClass("dev.beamlab.launcher.boot.Build")
          .getMethod("kit", java.nio.file.Path.class).invoke(null, home.getAbsoluteFile().toPath());
    } else {
      var build = new ProcessBuilder(new java.io.File(System.getProperty("java.home"), "bin/java").getPath(),
          new java.io.File(home, "src/launcher/src/main/java/dev/beamlab/launcher/boot/Build.java").getPath(),
          home.getAbsolutePath()).redirectErrorStream(true).start();
      build.getInputStream().transferTo(System.out);
      status = build.waitFor();
    }
    script = status != 0 ? "/exit 1" : (String) new java.net.URLClassLoader(new java.net.URL[] {jar.toURI().toURL()}, ClassLoader.getPlatformClassLoader())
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
