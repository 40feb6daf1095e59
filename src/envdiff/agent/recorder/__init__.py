"""What ``envdiff run`` loads into each Python process of a job.

The recorder imports only what the interpreter has loaded by then, not even ``typing``: a module
that it imported first would hide one of the job's own with the same name.
"""
