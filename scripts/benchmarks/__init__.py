"""The parts of the benchmark. Each has `run(quick)`, which prints Markdown tables."""
