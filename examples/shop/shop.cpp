// The shop of model.sql, on the six tables of design.cql. Each function follows a part of that file.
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
    write({cql("UPDATE products_by_category SET category = ? WHERE category_id = ?", title, category)});
  }

  void add_product(int product, int category, const std::string& name, const Decimal& price) {
    write({cql("INSERT INTO products_by_category (category_id, product_id, name, price) VALUES (?, ?, ?, ?)",
               category, product, name, price),
           cql("INSERT INTO products_by_id (product_id, name, price, category_id) VALUES (?, ?, ?, ?)",
               product, name, price, category)});
  }

  /// UPDATE products SET price, and INSERT INTO price_changes: one change, four copies, one batch.
  void change_price(int product, Instant when, const Decimal& price) {
    const sibila::Rows old =
        read(cql("SELECT category_id FROM products_by_id WHERE product_id = ?", product));
    write({cql("UPDATE products_by_category SET price = ? WHERE category_id = ? AND product_id = ?", price,
               or_exit(old[0].get<int>(0)), product),
           cql("UPDATE products_by_id SET price = ? WHERE product_id = ?", price, product),
           cql("INSERT INTO price_history_by_product (product_id, bucket, changed_at, price) VALUES (?, ?, "
               "?, ?)",
               product, bucket_of(year_of(when)), when, price),
           cql("INSERT INTO price_changes_by_day (changed_at_day, changed_at, product_id, price) VALUES (?, "
               "?, ?, ?)",
               floor<days>(when), when, product, price)});
  }

  /// The join happens here, once, and not at each read.
  void add_view(int user, Instant when, int product) {
    const sibila::Rows found = read(cql("SELECT name FROM products_by_id WHERE product_id = ?", product));
    write({cql("INSERT INTO views_by_user (user_id, viewed_at, product_id, name) VALUES (?, ?, ?, ?)", user,
               when, product, or_exit(found[0].get(0))),
           cql("INSERT INTO views_by_day (viewed_at_day, viewed_at, user_id, product_id) VALUES (?, ?, ?, ?)",
               floor<days>(when), when, user, product)});
  }

  void show_category(int category) {
    for (const sibila::Row row :
         read(cql("SELECT category, product_id, name, price FROM products_by_category WHERE category_id = ?",
                  category))) {
      // A category with no products gives one row, of its title alone.
      if (!or_exit(row.get("product_id")).is_null()) show("category", row, {"category", "name", "price"});
    }
  }

  void show_product(int product) {
    for (const sibila::Row row :
         read(cql("SELECT name, price, category_id FROM products_by_id WHERE product_id = ?", product)))
      show("product", row, {"name", "price"});
  }

  /// A partition for each year, newest first.
  void show_history(int product, Instant from, Instant to) {
    for (year at = year_of(to); at >= year_of(from); --at) {
      for (const sibila::Row row : read(cql(
               "SELECT changed_at, price FROM price_history_by_product WHERE product_id = ? AND bucket = ? "
               "AND changed_at >= ? AND changed_at <= ?",
               product, bucket_of(at), from, to)))
        show("history", row, {"price"});
    }
  }

  void show_day(sibila::Date day) {
    for (const sibila::Row row : read(cql(
             "SELECT changed_at, product_id, price FROM price_changes_by_day WHERE changed_at_day = ?", day)))
      show("changed that day", row, {"product_id", "price"});
    for (const sibila::Row row :
         read(cql("SELECT viewed_at, user_id, product_id FROM views_by_day WHERE viewed_at_day = ?", day)))
      show("viewed that day", row, {"user_id", "product_id"});
  }

  void show_views(int user) {
    for (const sibila::Row row :
         read(cql("SELECT viewed_at, name FROM views_by_user WHERE user_id = ? LIMIT 10", user)))
      show("last viewed", row, {"name"});
  }

 private:
  static year year_of(Instant when) { return year_month_day(floor<days>(when)).year(); }
  static sibila::Date bucket_of(year of) { return of / 1 / 1; }

  static void show(const char* title, sibila::Row row, std::initializer_list<const char*> columns) {
    std::cout << title;
    for (const char* column : columns) {
      std::cout << " | ";
      if (const auto text = row.get<std::string>(column))
        std::cout << *text;
      else if (const auto number = row.get<int>(column))
        std::cout << *number;
      else
        std::cout << or_exit(row.get<Decimal>(column)).text;
    }
    std::cout << '\n';
  }

  /// For brevity it prepares at each use. A real program prepares once.
  template <typename... Values>
  sibila::Statement cql(const char* text, const Values&... values) {
    return or_exit(db_.prepare(text)).bind(values...);
  }

  sibila::Rows read(sibila::Statement select) { return or_exit(db_.execute(std::move(select))); }

  void write(std::vector<sibila::Statement> writes) {
    or_exit(db_.execute(sibila::Statement::batch(sibila::BatchKind::kLogged, std::move(writes))));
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
  shop.change_price(10, day - days(30), {"9.90"});
  shop.change_price(10, day + 8h, {"8.75"});
  shop.add_view(7, day + 9h, 10);
  shop.add_view(7, day + 10h, 11);

  shop.show_category(1);
  shop.show_product(10);
  shop.show_history(10, day - days(365), day + 24h);
  shop.show_day(day);
  shop.show_views(7);
}
