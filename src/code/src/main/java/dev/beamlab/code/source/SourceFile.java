package dev.beamlab.code.source;

import java.net.URI;
import javax.tools.SimpleJavaFileObject;

/** Source that javac reads from memory. */
public final class SourceFile extends SimpleJavaFileObject {
  private final String text;

  /**
   * @param path of the class, with slashes and no extension
   */
  public SourceFile(String path, String text) {
    super(URI.create("string:///" + path + ".java"), Kind.SOURCE);
    this.text = text;
  }

  @Override
  public String getCharContent(boolean ignoreEncodingErrors) {
    return text;
  }
}
