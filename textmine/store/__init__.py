"""What is kept on disk: immutable objects, shards of documents, the catalogue and the manifest."""
