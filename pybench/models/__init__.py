"""Running and scoring the saved models of other tools. Nothing here trains a model."""
