package dev.beamlab.library.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.library.elements.Secrets;
import java.io.Serializable;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.util.common.ReflectHelpers;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * A database at a JDBC URL. Nothing that it says or throws holds the password.
 *
 * @param passwordVariable the environment variable that has the password wherever this connects
 */
record Database(String url, @Nullable String passwordVariable) implements Serializable {
  private static final Pattern LOGIN = Pattern.compile("//([^/?:@]*)(?::([^/?]*))?@");
  private static final Pattern PASSWORD = Pattern.compile("(?<=[?&])password=([^&]*)&?");

  /** What a connection is for. */
  enum Use {
    READ,
    INSERT,
    UPSERT
  }

  Database {
    if (url == null || !url.matches("(?s)jdbc:\\w+:.*")) {
      // It is not quoted, since a password could be anywhere in it.
      throw new IllegalArgumentException(
          (url == null ? "The database's URL is null." : "That is not a JDBC URL.")
              + " Write jdbc:postgresql://HOST:5432/DATABASE?user=NAME, or jdbc:sqlite:FILE.");
    }
  }

  boolean isPostgres() {
    return url.startsWith("jdbc:postgresql:");
  }

  boolean isSqlite() {
    return url.startsWith("jdbc:sqlite:");
  }

  /** Has a session load what a step needs. A driver that the user added there comes first. */
  void require(PTransform<?, ?> expanding) {
    OptionalJar.JDBC.require(expanding);
    Driver found = driver();
    if ((isPostgres() || isSqlite())
        && (found == null
            || Objects.equals(found.getClass().getClassLoader(), getClass().getClassLoader()))) {
      (isSqlite() ? OptionalJar.SQLITE : OptionalJar.POSTGRESQL).require(expanding);
    }
  }

  /** One for reading is in a read-only transaction, which is never committed. */
  Connection connect(Use use) throws SQLException {
    Driver driver = driver();
    if (driver == null) {
      throw new IllegalArgumentException(
          "No JDBC driver takes "
              + this
              + ". Check the URL, or add the driver: to the job's POM, or in a session with"
              + " maven(\"group:artifact:version\").");
    }
    Properties settings = settings(use);
    Connection connection = driver.connect(withoutLogin(settings), settings);
    if (use == Use.READ) {
      connection.setReadOnly(true);
      connection.setAutoCommit(false);
    }
    return connection;
  }

  /** As JdbcIO takes it. */
  SerializableFunction<Void, DataSource> provider(Use use) {
    return nothing ->
        new BasicDataSource() {
          @Override
          public Connection getConnection() {
            try {
              return connect(use);
            } catch (SQLException e) {
              throw failure("connect to", e);
            }
          }
        };
  }

  /** Has no cause, since a driver's exceptions may quote the URL. */
  IllegalStateException failure(String doing, SQLException thrown) {
    // A batch's own message quotes all of its rows.
    SQLException e = Objects.requireNonNullElse(thrown.getNextException(), thrown);
    Throwable root = ExceptionUtils.getRootCause(e);
    String words =
        String.valueOf(e.getMessage()).strip().replaceAll("\\s*\\R\\s*", " ")
            + (root instanceof SQLException ? "" : " (" + ExceptionUtils.getMessage(root) + ")");
    return new IllegalStateException("Cannot " + doing + " " + this + ": " + hide(words));
  }

  /** The URL, without its login or settings. */
  @Override
  public String toString() {
    return Secrets.mask(url.replaceFirst("//[^?;]*@", "//").replaceFirst("(?s)[?;].*", ""));
  }

  private String hide(String words) {
    List<String> passwords = new ArrayList<>(Secrets.in(url));
    if (passwordVariable != null && System.getenv(passwordVariable) != null) {
      passwords.add(System.getenv(passwordVariable));
    }
    String hidden = Secrets.mask(words);
    for (String password : passwords) {
      // Masking one that is also an ordinary word would garble the message, and so give it away.
      hidden = password.matches("[a-z]*") ? hidden : hidden.replace(password, Secrets.MASK);
    }
    return hidden;
  }

  private Properties settings(Use use) {
    Properties settings = new Properties();
    if (isPostgres()) {
      settings.put("loginTimeout", "15");
      // One statement may not update a row twice.
      settings.put("reWriteBatchedInserts", String.valueOf(use == Use.INSERT));
    } else if (isSqlite()) {
      // Mode 1 is read-only, and creates no file.
      settings.putAll(use == Use.READ ? Map.of("open_mode", "1") : Map.of("busy_timeout", "60000"));
    }
    if (passwordVariable != null) {
      String password = System.getenv(passwordVariable);
      if (password == null) {
        throw new IllegalStateException(
            "The variable named in withPasswordFromEnv is not set in this process's environment.");
      }
      settings.put("password", password);
    }
    return settings;
  }

  /** Moves PostgreSQL's login into the settings, since its driver and JdbcIO both log URLs. */
  private String withoutLogin(Properties settings) {
    if (!isPostgres()) {
      return url;
    }
    Matcher login = LOGIN.matcher(url);
    if (login.find()) {
      settings.put("user", decoded(login.group(1).replace("+", "%2B")));
      if (login.group(2) != null) {
        settings.putIfAbsent("password", decoded(login.group(2).replace("+", "%2B")));
      }
    }
    Matcher password = PASSWORD.matcher(login.replaceFirst("//"));
    if (password.find()) {
      settings.putIfAbsent("password", decoded(password.group(1)));
    }
    return password.replaceAll("");
  }

  private String decoded(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException quotesTheText) {
      throw new IllegalArgumentException("The login for " + this + " has a bare %. Write it %25.");
    }
  }

  /** DriverManager would hide the drivers that a session or a cluster has in another loader. */
  private @Nullable Driver driver() {
    String bare = withoutLogin(new Properties());
    for (Driver driver : ServiceLoader.load(Driver.class, ReflectHelpers.findClassLoader())) {
      try {
        if (driver.acceptsURL(bare)) {
          return driver;
        }
      } catch (SQLException e) {
        throw failure("connect to", e);
      }
    }
    return null;
  }
}
