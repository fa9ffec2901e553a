from model_fixtures import gemma, gemma_file, granite  # noqa: F401
