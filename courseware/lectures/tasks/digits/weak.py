"""A shallow tree, which looks at no more than five pixels of any image."""

from sklearn.tree import DecisionTreeClassifier

model = DecisionTreeClassifier(max_depth=5, random_state=0)
