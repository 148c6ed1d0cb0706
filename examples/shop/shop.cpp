// The shop of dump.sql and queries.sql, on the tables and views of design.cql. Each fact is written once, to
// its table, and the database keeps the views.
//   shop_example [TARGET]
#include "../support.h"

namespace {

using namespace std::chrono;
using sibila::Decimal;
using sibila::Instant;

class Shop {
 public:
  explicit Shop(sibila::Session db) : db_(std::move(db)) {}

  void add_category(int category, const std::string& title) {
    run("INSERT INTO categories (category_id, title) VALUES (?, ?)", category, title);
  }

  void add_product(int product, int category, const std::string& name, const Decimal& price) {
    run("INSERT INTO products (product_id, category_id, name, price) VALUES (?, ?, ?, ?)", product, category,
        name, price);
  }

  /// The name is copied to the category's list, where it is the order, and to each sale of the product.
  void rename_product(int product, const std::string& name) {
    run("UPDATE products SET name = ? WHERE product_id = ? IF EXISTS", name, product);
  }

  /// It changes nothing if another writer has changed the price first.
  void change_price(int product, Instant when, const Decimal& from, const Decimal& to) {
    const sibila::Rows outcome =
        run("UPDATE products SET price = ? WHERE product_id = ? IF price = ?", to, product, from);
    if (or_exit(outcome[0].get<bool>("[applied]")))
      run("INSERT INTO price_changes (product_id, changed_at, price) VALUES (?, ?, ?)", product, when, to);
  }

  /// Unlike an addition to a counter, it may be sent twice.
  void add_sale(std::int64_t sale, int customer, int product, Instant when, const Decimal& amount) {
    run("INSERT INTO sales (sale_id, customer_id, product_id, sold_at, amount) VALUES (?, ?, ?, ?, ?)", sale,
        customer, product, when, amount);
  }

  void show_category(int category) {
    show("category", {"category", "name", "price"},
         run("SELECT category, product_id, name, price FROM products_by_category WHERE category_id = ?",
             category));
  }

  /// A partition for each year, newest first.
  void show_history(int product, Instant from, Instant to) {
    for (year at = year_of(to); at >= year_of(from); --at) {
      show("history", {"price"},
           run("SELECT changed_at, price FROM price_history WHERE product_id = ? AND bucket = ? "
               "AND changed_at >= ? AND changed_at <= ?",
               product, sibila::Date(at / 1 / 1), from, to));
    }
  }

  void show_purchases(int customer) {
    show("bought", {"name", "amount"},
         run("SELECT sold_at, name, amount FROM sales_by_customer WHERE customer_id = ? LIMIT 10", customer));
  }

  void show_revenue(sibila::Date day) {
    show("revenue of category", {"category_id", "sales", "revenue"},
         run("SELECT category_id, sales, revenue FROM revenue_by_day WHERE sold_at_day = ?", day));
  }

 private:
  static year year_of(Instant when) { return year_month_day(floor<days>(when)).year(); }

  static void show(const char* title, std::initializer_list<const char*> columns, const sibila::Rows& rows) {
    for (const sibila::Row row : rows) {
      std::cout << title;
      for (const char* column : columns) {
        std::cout << " | ";
        if (const auto text = row.get<std::string>(column))
          std::cout << *text;
        else if (const auto number = row.get<std::int64_t>(column))
          std::cout << *number;
        else
          std::cout << or_exit(row.get<Decimal>(column)).text;
      }
      std::cout << '\n';
    }
  }

  /// For brevity it prepares at each use. A real program prepares once.
  template <typename... Values>
  sibila::Rows run(const char* cql, const Values&... values) {
    return or_exit(db_.execute(or_exit(db_.prepare(cql)).bind(values...)));
  }

  sibila::Session db_;
};

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  Shop shop(open_design(argc > 1 ? argv[1] : ":memory:", "shop", DESIGN_FILE));
  const sibila::Date day = 2026y / 1 / 5;
  shop.add_category(1, "Pantry");
  shop.add_product(10, 1, "Olive oil", {"9.50"});
  shop.add_product(11, 1, "Oregano", {"1.20"});
  shop.change_price(10, day - days(30) + 9h, {"9.50"}, {"9.90"});
  shop.change_price(10, day + 8h, {"9.90"}, {"8.75"});
  shop.add_sale(1, 7, 10, day + 14h + 10min, {"8.75"});
  shop.add_sale(2, 7, 11, day + 14h + 12min, {"2.40"});
  shop.rename_product(11, "Dried oregano");

  shop.show_category(1);
  shop.show_history(10, day - days(365), day + 24h);
  shop.show_purchases(7);
  shop.show_revenue(day);
}
