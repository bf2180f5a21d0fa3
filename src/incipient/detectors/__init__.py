"""scikit-learn estimators that learn what healthy rows look like."""
