"""Running a case: `Bench` is what a test sees of its `Case`, in the run's `BenchSession`."""
