"""The studio: the learner writes the method, and the bench checks them and runs a plan.

Only `runner` and what it imports ever call the learner's code, and only in a subprocess or a
sandboxed worker. The other modules handle what comes back from there, as untrusted data.
"""
