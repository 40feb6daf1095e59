"""Following the job's own code from call to call: what went in, what came out, what ran inside."""
