"""The pages in a real browser. As a package, these tests share one and then close it."""
