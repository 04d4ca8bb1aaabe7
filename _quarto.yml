project:
  type: website
format:
  html:
    theme: cosmo
    toc: true
    html-math-method: mathml
    grid: {body-width: 1000px}  # room for 100 columns of code
website:
  navbar:
    search: true
  sidebar:
    style: floating
metadata-files: [nbdev.yml, sidebar.yml]
