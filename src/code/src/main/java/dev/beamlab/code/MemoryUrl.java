package dev.beamlab.code;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;

/** Lets a class loader offer compiled bytes as a resource, which is how the session reads them. */
public final class MemoryUrl extends URLStreamHandler {
  private final byte[] bytes;

  private MemoryUrl(byte[] bytes) {
    this.bytes = bytes;
  }

  public static URL of(String resource, byte[] bytes) {
    try {
      return new URL("jshell", "", -1, "/" + resource, new MemoryUrl(bytes));
    } catch (MalformedURLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected URLConnection openConnection(URL url) {
    return new URLConnection(url) {
      @Override
      public void connect() {}

      @Override
      public InputStream getInputStream() {
        return new ByteArrayInputStream(bytes);
      }
    };
  }
}
