"""What the Python tests share: servers to start, a raw protocol client and the CQL script runner."""
