"""Transfer plans and drafts: a mixed-integer program, solved by HiGHS on its own queue."""
