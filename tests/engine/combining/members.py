"""A three-class table, and scikit-learn members of which one memorises it."""

from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier

X, Y = make_classification(600, n_informative=6, n_classes=3, random_state=0)
MEMBERS = [
    ("linear", LogisticRegression()),
    ("bayes", GaussianNB()),
    ("memoriser", KNeighborsClassifier(1)),
]
