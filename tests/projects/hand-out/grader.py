"""Grades by all that the program prints.

Like many graders, it clears the environment, and drops the exit status.
"""

import subprocess

subprocess.run(["make"], check=False)
answer = subprocess.run(
    ["/bin/sh", "-c", "./lab 2>&1"], env={}, stdout=subprocess.PIPE, text=True, check=False
).stdout
print("Score:", 10 if answer == "right\n" else 0)
