package dev.beamlab.library.sql.calcite;

import dev.beamlab.library.sql.QueryException;
import dev.beamlab.library.sql.QueryText;
import dev.beamlab.library.sql.functions.Expr;
import dev.beamlab.library.sql.functions.Expr.Ref;
import dev.beamlab.library.sql.plan.Relation;
import dev.beamlab.library.sql.values.Kind;
import dev.beamlab.library.sql.values.Type;
import java.lang.reflect.Proxy;
import java.time.LocalDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** Turns the text of a query into a plan, or refuses it. */
public final class Planner {
  private final QueryText query;
  private final Map<String, List<Ref>> tables;
  private final Set<String> names = new LinkedHashSet<>();

  /**
   * @param tables the columns of each
   */
  public Planner(QueryText query, Map<String, List<Ref>> tables) {
    this.query = query;
    this.tables = tables;
    names.addAll(tables.keySet());
    tables.values().stream().flatMap(List::stream).forEach(c -> addNames(c.name(), c.type()));
  }

  private void addNames(String name, Type type) {
    names.add(name);
    List<Type> parts = type.parts();
    for (int i = 0; i < parts.size(); i++) {
      addNames(type.kind() == Kind.ROW ? type.names().get(i) : name, parts.get(i));
    }
  }

  /**
   * Throws a {@link QueryException} for any query that it has no plan for.
   *
   * @param now what CURRENT_TIMESTAMP is, or null to refuse it
   * @param listing lists the tables' columns, for an error
   */
  public Relation plan(@Nullable LocalDateTime now, String listing) {
    Spelling spelling = new Spelling(query, names);
    try {
      SqlNode parsed = SqlParser.create(spelling.text(), parsing()).parseStmt();
      if (!parsed.isA(SqlKind.QUERY)) {
        throw new QueryException("This is not a query.", "Start it with SELECT or WITH.");
      }
      return convert(parsed, new Rewriter(now));
    } catch (SqlParseException | RuntimeException | AssertionError | StackOverflowError e) {
      throw Refusals.explain(e, spelling, listing);
    }
  }

  private static SqlParser.Config parsing() {
    return SqlParser.config()
        .withQuoting(Quoting.BACK_TICK)
        .withUnquotedCasing(Casing.UNCHANGED)
        .withIdentifierMaxLength(Integer.MAX_VALUE)
        .withConformance(Validator.DIALECT);
  }

  private Relation convert(SqlNode parsed, Rewriter rewriter) {
    Types types = new Types();
    CalciteCatalogReader catalog = catalog(types);
    Validator validator = new Validator(catalog, types, rewriter);
    SqlNode valid = validator.validate(parsed);
    RelOptCluster cluster =
        RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), new Unfolded(types));
    cluster.setMetadataQuerySupplier(() -> new RelMetadataQuery(Planner::knowingNothing));
    SqlToRelConverter.Config config =
        SqlToRelConverter.config()
            .withInSubQueryThreshold(Integer.MAX_VALUE)
            .withRemoveSortInSubQuery(false)
            .withDecorrelationEnabled(false)
            .addRelBuilderConfigTransform(
                builder -> builder.withSimplify(false).withSimplifyValues(false).withBloat(-1));
    RelRoot root =
        new SqlToRelConverter(
                null, validator, catalog, cluster, StandardConvertletTable.INSTANCE, config)
            .convertQuery(valid, false, true);

    Relation all = new Algebra(tables).convert(root.rel);
    List<Ref> available = all.columns();
    List<Expr> values = root.fields.stream().<Expr>map(f -> available.get(f.getKey())).toList();
    List<String> unique = SqlValidatorUtil.uniquify(root.validatedRowType.getFieldNames(), true);
    return new Relation.Project(all, values, Relation.named(values, unique));
  }

  private CalciteCatalogReader catalog(Types types) {
    CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
    tables.forEach(
        (name, columns) ->
            schema.add(
                name,
                new AbstractTable() {
                  @Override
                  public RelDataType getRowType(RelDataTypeFactory unused) {
                    return types.createStructType(
                        columns.stream().map(column -> types.of(column.type())).toList(),
                        columns.stream().map(Ref::name).toList());
                  }
                }));
    // Known names have been put in their true case, so two that differ only by it can be told
    // apart.
    boolean twins =
        names.stream().map(n -> n.toUpperCase(Locale.ROOT)).distinct().count() < names.size();
    return new CalciteCatalogReader(
        schema,
        List.of(),
        types,
        CalciteConnectionConfig.DEFAULT.set(
            org.apache.calcite.config.CalciteConnectionProperty.CASE_SENSITIVE,
            Boolean.toString(twins)));
  }

  /** Calcite would compile its handlers of metadata, and drop operators on their word. */
  private static <H extends MetadataHandler<?>> H knowingNothing(Class<H> handler) {
    return handler.cast(
        Proxy.newProxyInstance(
            handler.getClassLoader(),
            new Class<?>[] {handler},
            (proxy, method, arguments) -> null));
  }

  /** Leaves a literal as it was written, where Calcite would round it to another type. */
  private static final class Unfolded extends RexBuilder {
    Unfolded(Types types) {
      super(types);
    }

    @Override
    public RexNode makeCast(
        SqlParserPos position,
        RelDataType type,
        RexNode value,
        boolean matchNullability,
        boolean safe,
        RexLiteral format) {
      return RexLiteral.isNullLiteral(value)
          ? super.makeCast(position, type, value, matchNullability, safe, format)
          : makeAbstractCast(position, type, value, safe, format);
    }
  }
}
