//! The page.

fn main() {
    tokenpace::start_page();
}
