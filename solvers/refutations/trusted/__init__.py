"""From an instance and some justified steps to a formula, and the check of its refutation.

Each encoding keeps one promise: whatever steps it is given, it either raises `Rejected` or gives a
formula that is satisfiable if the instance has a witness. Nothing here imports a solver.
"""
