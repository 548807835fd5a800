"""The RDF record: episodes, names and beliefs, kept in a folder."""
