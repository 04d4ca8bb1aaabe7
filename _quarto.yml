project:
  type: website
format:
  html:
    theme: cosmo
    toc: true
    html-math-method: mathml
website:
  navbar:
    search: true
  sidebar:
    style: floating
metadata-files: [nbdev.yml, sidebar.yml]
