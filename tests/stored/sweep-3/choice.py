ARM = 0
