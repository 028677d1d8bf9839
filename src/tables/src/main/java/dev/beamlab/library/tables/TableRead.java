package dev.beamlab.library.tables;

import static org.apache.commons.lang3.Validate.isTrue;

import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.library.records.RecordCoder;
import dev.beamlab.library.sources.Patterns;
import dev.beamlab.library.tables.TableSource.Outcomes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.NullableCoder;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.Schema.FieldType;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.WithFailures;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PBegin;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PCollectionTuple;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.apache.beam.sdk.values.TupleTagList;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table. The output is bounded, in the global window, and has a schema.
 *
 * <p>Applying it surveys the first rows of some of the files. Running it matches the pattern again,
 * and reads each file as it is then.
 */
public final class TableRead<T> extends PTransform<PBegin, PCollection<T>> {

  final String pattern;
  private final @Nullable SchemaCoder<T> declared;
  private final ReadSettings settings;

  private TableRead(String pattern, @Nullable SchemaCoder<T> declared, ReadSettings settings) {
    super("Tables.Read" + settings.kind.step);
    this.pattern = pattern;
    this.declared = declared;
    this.settings = settings;
  }

  /** With no coder, {@code T} must be Row. */
  public static <T> TableRead<T> csv(String pattern, @Nullable SchemaCoder<T> coder) {
    return new TableRead<>(pattern, coder, new ReadSettings(FileKind.CSV));
  }

  /** With no coder, {@code T} must be Row. */
  public static <T> TableRead<T> json(String pattern, @Nullable SchemaCoder<T> coder) {
    return new TableRead<>(pattern, coder, new ReadSettings(FileKind.JSON));
  }

  /** With no coder, {@code T} must be Row. */
  public static <T> TableRead<T> byExtension(String pattern, @Nullable SchemaCoder<T> coder) {
    return new TableRead<>(pattern, coder, new ReadSettings(FileKind.toRead(pattern)));
  }

  /** Gives rows that do not fit as {@code failures()}, beside {@code output()}, and reads on. */
  public PTransform<PBegin, WithFailures.Result<PCollection<T>, BadRow>> withFailures() {
    return new PTransform<>(getName()) {
      @Override
      public WithFailures.Result<PCollection<T>, BadRow> expand(PBegin input) {
        return expandWithFailures(input, plan(this));
      }
    };
  }

  /** Fixes the type of one column, and leaves the others to be inferred. */
  public TableRead<T> withColumn(String name, FieldType type) {
    isTrue(
        declared == null, "withColumn is for inferred schemas. Change the field's type instead.");
    HashMap<String, FieldType> types = new HashMap<>(settings.columnTypes);
    types.put(name, type);
    return with(s -> s.columnTypes = types);
  }

  /** Surveys every row of every file when applied, and not only the first few megabytes. */
  public TableRead<T> withFullSurvey() {
    return with(s -> s.sampleSize = Long.MAX_VALUE);
  }

  /** Adds a column, or fills the record's field, with the name of each row's file. */
  public TableRead<T> withFileColumn(String name) {
    isTrue(
        declared == null
            || (declared.getSchema().hasField(name)
                && declared.getSchema().getField(name).getType().getTypeName().isStringType()),
        "withFileColumn needs a String field named " + name + ".");
    return with(s -> s.fileColumn = name);
  }

  /** Reads these as null in every column, in place of NA, NULL and null outside text columns. */
  public TableRead<T> withNullValues(String... spellings) {
    Set<String> nulls = Set.copyOf(List.of(spellings));
    return with(s -> s.nullValues = Set.of()).with(s -> s.declaredNulls = nulls);
  }

  /** Names the encoding of files that have no byte-order mark and are not UTF-8. */
  public TableRead<T> withCharset(String name) {
    isTrue(Charset.isSupported(name), name + " is not a known encoding. Try windows-1252.");
    return with(s -> s.charset = name);
  }

  /** Names the decimal mark, '.' or ','. The other then groups thousands. */
  public TableRead<T> withDecimalMark(char mark) {
    isTrue(mark == '.' || mark == ',', "The decimal mark must be '.' or ',', not '" + mark + "'.");
    return with(s -> s.decimalMark = mark == '.' ? Notation.POINT : Notation.COMMA);
  }

  /** Reads 01/02/2024 as the first of February. */
  public TableRead<T> withDayFirst() {
    return with(s -> s.dateOrder = Notation.DAY_FIRST);
  }

  /** Reads 01/02/2024 as the second of January. */
  public TableRead<T> withMonthFirst() {
    return with(s -> s.dateOrder = Notation.MONTH_FIRST);
  }

  /** Tries a DateTimeFormatter pattern, such as {@code M/d/yy}, before the usual spellings. */
  public TableRead<T> withDateFormat(String format) {
    var unused = DateSpellings.formatter(format);
    return with(s -> s.dateFormat = format);
  }

  /** Names the zone that converts between local times and instants where a field needs it. */
  public TableRead<T> withTimeZone(ZoneId zone) {
    return with(s -> s.zone = zone);
  }

  /** Reads each file from top to bottom on one worker. */
  public TableRead<T> withoutSplitting() {
    return with(s -> s.splitting = false);
  }

  /** Names the character between cells. */
  public TableRead<T> withSeparator(char separator) {
    CsvFormat.checkSeparator(separator);
    return forCsv("withSeparator", s -> s.separator = separator);
  }

  /** Names the quote around cells, where the header does not show it. */
  public TableRead<T> withQuote(char quote) {
    return forCsv("withQuote", s -> s.quote = quote);
  }

  /** Reads quotes as ordinary text. */
  public TableRead<T> withoutQuotes() {
    return forCsv("withoutQuotes", s -> s.quotes = false);
  }

  /** Reads a backslash as an escape, as in {@code \"} and {@code \n}. A file is then not split. */
  public TableRead<T> withBackslashEscapes() {
    return forCsv("withBackslashEscapes", s -> s.backslashEscapes = true);
  }

  /** Leaves out each line that starts with {@code mark}. A file is then not split. */
  public TableRead<T> withComments(char mark) {
    isTrue(
        mark > ' ' && "\",;|".indexOf(mark) < 0,
        "A space, a quote or a separator cannot start a comment.");
    return forCsv("withComments", s -> s.comment = mark);
  }

  /** Keeps the apostrophe of a cell such as {@code '=1+1}, as a verbatim write needs. */
  public TableRead<T> verbatim() {
    return forCsv("verbatim", s -> s.verbatim = true);
  }

  /**
   * Leaves out each row that has separators and nothing else, which is otherwise a row of nulls.
   */
  public TableRead<T> withoutEmptyRows() {
    return forCsv("withoutEmptyRows", s -> s.keepEmptyRows = false);
  }

  /** Names the sheet of a workbook that has several. */
  public TableRead<T> withSheet(String name) {
    isTrue(settings.kind == FileKind.XLSX, "withSheet is for workbooks.");
    return with(s -> s.sheet = name);
  }

  /** Names the line of the header, counted from 1, or with {@link #withoutHeader} the first row. */
  public TableRead<T> withHeaderLine(int line) {
    isTrue(line >= 1, "Lines are counted from 1, so the header cannot be on line " + line + ".");
    return forCells("withHeaderLine", s -> s.headerLine = line);
  }

  /**
   * Names the columns of files that have no header. With no names, they are the record's fields.
   */
  public TableRead<T> withoutHeader(String... columns) {
    List<String> names =
        columns.length == 0 && declared != null
            ? declared.getSchema().getFieldNames()
            : List.of(columns);
    isTrue(
        !names.isEmpty() && Set.copyOf(names).size() == names.size(),
        "withoutHeader needs a different name for each column, and got " + names + ".");
    return forCells("withoutHeader", s -> s.columnNames = List.copyOf(names));
  }

  /** Leaves out the row below the header. */
  public TableRead<T> withUnitsRow() {
    return forCells("withUnitsRow", s -> s.unitsRow = true);
  }

  /** Leaves out each row whose first filled cell is Total, Grand total or Sum. */
  public TableRead<T> withoutTotalRows() {
    return forCells("withoutTotalRows", s -> s.keepTotals = false);
  }

  /** Reads a row of totals as data. */
  public TableRead<T> withTotalRows() {
    return forCells("withTotalRows", s -> s.keepTotals = true);
  }

  /** Leaves out a sheet's rows of one text cell that follow an empty row. */
  public TableRead<T> withoutNotes() {
    isTrue(settings.kind == FileKind.XLSX, "withoutNotes is for workbooks.");
    return with(s -> s.keepNotes = false);
  }

  /** Reads such rows as data. */
  public TableRead<T> withNotes() {
    isTrue(settings.kind == FileKind.XLSX, "withNotes is for workbooks.");
    return with(s -> s.keepNotes = true);
  }

  /** Points to the rows inside a larger JSON document, as {@code /features} does in GeoJSON. */
  public TableRead<T> withRowsAt(String jsonPointer) {
    isTrue(settings.isJson(), "withRowsAt is for JSON.");
    return with(s -> s.rowsAt = jsonPointer.startsWith("/") ? jsonPointer : "/" + jsonPointer);
  }

  @Override
  public PCollection<T> expand(PBegin input) {
    Plan plan = plan(this);
    PCollection<T> rows = read(input, source(pattern, plan, coder(plan)));
    if (declared == null || declared.getEncodedTypeDescriptor().getRawType() == Row.class) {
      Projections.offer(rows, pattern, plan);
    }
    return rows;
  }

  /** Reads Rows by a plan that is already made. */
  static PTransform<PBegin, PCollection<Row>> planned(String pattern, Plan plan) {
    return compose(
        "Tables.Read",
        (PBegin input) -> read(input, source(pattern, plan, SchemaCoder.of(plan.output()))));
  }

  private static <T> PCollection<T> read(PBegin input, TableSource<T> source) {
    return input.apply("Read", Read.from(source)).setCoder(source.getOutputCoder());
  }

  private WithFailures.Result<PCollection<T>, BadRow> expandWithFailures(PBegin input, Plan plan) {
    Coder<BadRow> badRows = RecordCoder.of(TypeDescriptor.of(BadRow.class));
    SchemaCoder<T> coder = coder(plan);
    Outcomes<KV<@Nullable T, @Nullable BadRow>> either =
        new Outcomes<>(
            KvCoder.of(NullableCoder.of(coder), NullableCoder.of(badRows)),
            fields -> KV.of(RecordCoder.make(coder, fields), null),
            failure -> KV.of(null, failure));
    Separate<T> separate = new Separate<>();
    PCollectionTuple outputs =
        input
            .apply("Read", Read.from(new TableSource<>(pattern, plan, either)))
            .apply(
                "SeparateFailures",
                ParDo.of(separate)
                    .withOutputTags(separate.rows, TupleTagList.of(separate.failures)));
    return WithFailures.Result.of(
        outputs.get(separate.rows).setCoder(coder),
        outputs.get(separate.failures).setCoder(badRows));
  }

  TableSource<T> source() {
    Plan plan = plan();
    return source(pattern, plan, coder(plan));
  }

  private static <T> TableSource<T> source(String pattern, Plan plan, SchemaCoder<T> coder) {
    return new TableSource<>(
        pattern,
        plan,
        new Outcomes<>(
            coder,
            fields -> RecordCoder.make(coder, fields),
            failure -> refuse(failure, plan.settings().kind)));
  }

  @Override
  public void populateDisplayData(DisplayData.Builder builder) {
    builder.add(DisplayData.item("filePattern", pattern).withLabel("File Pattern"));
  }

  private Plan plan(PTransform<?, ?> expanding) {
    if (settings.kind.isTyped()) {
      settings.kind.require(expanding);
    }
    Plan plan = plan();
    // A file's header may have asked for them.
    if (settings.kind == FileKind.AVRO && OptionalJar.AVRO_CODECS.isPresent()) {
      OptionalJar.AVRO_CODECS.require(expanding);
    }
    return plan;
  }

  /** Files of a declared type need not exist yet, as when a template is built. */
  Plan plan() {
    Schema schema = declared == null ? null : declared.getSchema();
    try {
      return Plan.of(
          schema == null ? Patterns.matchSome(pattern) : Patterns.match(pattern), settings, schema);
    } catch (IOException e) {
      throw new UncheckedIOException(pattern + " cannot be read: " + e.getMessage(), e);
    }
  }

  @SuppressWarnings("unchecked") // With no declared coder, T is Row.
  private SchemaCoder<T> coder(Plan plan) {
    return declared != null ? declared : (SchemaCoder<T>) SchemaCoder.of(plan.schema());
  }

  private TableRead<T> forCsv(String option, Consumer<ReadSettings> change) {
    isTrue(settings.kind == FileKind.CSV, option + " is for CSV.");
    return with(change);
  }

  private TableRead<T> forCells(String option, Consumer<ReadSettings> change) {
    isTrue(
        settings.kind == FileKind.CSV || settings.kind == FileKind.XLSX,
        option + " is for CSV and workbooks.");
    return with(change);
  }

  private TableRead<T> with(Consumer<ReadSettings> change) {
    return new TableRead<>(pattern, declared, settings.with(change));
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns.
  private static <T> T refuse(BadRow failure, FileKind kind) {
    Misfit misfit = new Misfit(failure.reason() + " To set such rows aside, add .withFailures().");
    throw (failure.column() == null ? misfit : misfit.in(failure.column()))
        .at(kind.place(failure.file(), failure.line()));
  }

  private static final class Separate<T> extends DoFn<KV<@Nullable T, @Nullable BadRow>, T> {

    final TupleTag<T> rows = new TupleTag<>("rows");
    final TupleTag<BadRow> failures = new TupleTag<>("failures");

    @ProcessElement
    public void process(ProcessContext context) {
      T row = context.element().getKey();
      if (row != null) {
        context.output(row);
      } else {
        context.output(failures, Objects.requireNonNull(context.element().getValue()));
      }
    }
  }
}
