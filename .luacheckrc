std = "lua54"
max_line_length = 120
files["stdlib/meta"] = { unused_args = false }
