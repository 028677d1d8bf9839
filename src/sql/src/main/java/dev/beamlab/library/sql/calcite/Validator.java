package dev.beamlab.library.sql.calcite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's validator, with our operators. Where a name is both a column and an alias it follows
 * PostgreSQL: the alias is meant only if it stands alone in ORDER BY.
 */
final class Validator extends SqlValidatorImpl {
  static final SqlConformance DIALECT =
      new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
        @Override
        public boolean isGroupByAlias() {
          return false;
        }

        @Override
        public boolean isHavingAlias() {
          return false;
        }

        @Override
        public boolean isSortByAlias() {
          return false;
        }

        @Override
        public boolean isNonStrictGroupBy() {
          return false;
        }
      };

  private final Rewriter rewriter;

  Validator(SqlValidatorCatalogReader tables, Types types, Rewriter rewriter) {
    super(
        SqlStdOperatorTable.instance(),
        tables,
        types,
        Config.DEFAULT.withConformance(DIALECT).withIdentifierExpansion(true));
    this.rewriter = rewriter;
  }

  @Override
  protected @Nullable SqlNode performUnconditionalRewrites(@Nullable SqlNode node, boolean inFrom) {
    return super.performUnconditionalRewrites(node == null ? null : rewriter.rewrite(node), inFrom);
  }

  @Override
  protected void validateGroupClause(SqlSelect select) {
    SqlNodeList keys = select.getGroup();
    for (int i = 0; keys != null && i < keys.size(); i++) {
      keys.set(i, withoutAliases(keys.get(i), select));
    }
    if (select.getHaving() != null) {
      select.setHaving(withoutAliases(select.getHaving(), select));
    }
    super.validateGroupClause(select);
  }

  /** Calcite is not shown the positions: with DISTINCT it fails to find some items by them. */
  @Override
  protected void validateOrderList(SqlSelect select) {
    SqlNodeList given = select.getOrderList();
    if (given == null) {
      return;
    }
    List<SqlNode> keys = new ArrayList<>();
    for (SqlNode key : given) {
      SqlNode resolved = sortKey(key, select);
      if (!isPosition(resolved, select)) {
        select.setOrderBy(SqlNodeList.of(resolved));
        super.validateOrderList(select);
        resolved = requireNonNull(select.getOrderList()).get(0);
      }
      keys.add(resolved);
    }
    select.setOrderBy(new SqlNodeList(keys, given.getParserPosition()));
  }

  private static boolean isPosition(SqlNode key, SqlSelect select) {
    return key.isA(Rewriter.DIRECTIONS)
        ? isPosition(((SqlCall) key).operand(0), select)
        : key instanceof SqlNumericLiteral number
            && number.isInteger()
            && number.longValue(false) >= 1
            && number.longValue(false) <= select.getSelectList().size();
  }

  private SqlNode sortKey(SqlNode key, SqlSelect select) {
    if (key.isA(Rewriter.DIRECTIONS)) {
      SqlCall call = (SqlCall) key;
      return call.getOperator()
          .createCall(key.getParserPosition(), sortKey(call.operand(0), select));
    }
    int position = key instanceof SqlIdentifier name ? position(name, select) : -1;
    return position < 0 ? withoutAliases(key, select) : ordinal(position);
  }

  private SqlNode withoutAliases(SqlNode expression, SqlSelect select) {
    SqlShuttle expander =
        new SqlShuttle() {
          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            return call.isA(SqlKind.QUERY) ? call : super.visit(call);
          }

          @Override
          public SqlNode visit(SqlIdentifier name) {
            int position = position(name, select);
            if (position < 0 || isColumn(name, select)) {
              return name;
            }
            SqlNode value = SqlUtil.stripAs(select.getSelectList().get(position));
            // A number on its own would be taken for a position.
            return value instanceof SqlLiteral && name.equals(expression)
                ? ordinal(position)
                : value;
          }
        };
    return requireNonNull(expression.accept(expander));
  }

  private boolean isColumn(SqlIdentifier name, SqlSelect select) {
    return !getFromScope(select)
        .findQualifyingTableNames(name.getSimple(), name, getCatalogReader().nameMatcher())
        .isEmpty();
  }

  /** Of the one selected item that has this name, or else -1. */
  private int position(SqlIdentifier name, SqlSelect select) {
    List<SqlNode> items = select.getSelectList();
    int found = -1;
    for (int i = 0; name.isSimple() && i < items.size(); i++) {
      String alias = SqlValidatorUtil.alias(items.get(i));
      if (alias != null && getCatalogReader().nameMatcher().matches(alias, name.getSimple())) {
        if (found >= 0) {
          return -1;
        }
        found = i;
      }
    }
    return found;
  }

  private static SqlNode ordinal(int position) {
    return SqlLiteral.createExactNumeric(Integer.toString(position + 1), SqlParserPos.ZERO);
  }
}
