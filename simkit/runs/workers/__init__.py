"""Playing jobs, on threads or on a Dask cluster."""
