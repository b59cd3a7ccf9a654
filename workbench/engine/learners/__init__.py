"""Internal. Learners that scikit-learn fits and the runtime predicts with, one module each."""
