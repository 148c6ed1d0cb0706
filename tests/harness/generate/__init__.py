"""Random schemas and statements, for the differential test."""
