format: jb-book
root: book/reference/bibliography
