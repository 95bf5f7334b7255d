"""The messages of the gRPC API, which scripts/generate-python writes."""
