"""CARI (Yao and Yu, 2021). These files are copied into every saved folder, so they import only each other."""
