import os

# Each worker has a core. Numerical libraries' idle threads would spin on the others', and slow the audit tenfold.
os.environ |= dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
