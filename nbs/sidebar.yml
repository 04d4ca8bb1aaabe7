website:
  sidebar:
    collapse-level: 1
    contents:
      - index.ipynb
      - {section: Tutorials, contents: "tutorials/*"}
      - reference.ipynb
      - api.ipynb
      - {section: 1. Graphs, contents: "01_graphs/*"}
      - {section: 2. Solvers, contents: "02_solvers/*"}
      - {section: 3. Data, contents: "03_data/*"}
      - {section: 4. Feedback arc sets, contents: "04_feedback/*"}
      - {section: 5. Local models, contents: "05_models/*"}
      - {section: 6. The search, contents: "06_search/*"}
      - {section: 7. Proofs, contents: "07_proofs/*"}
      - {section: 8. Continuous methods, contents: "08_continuous/*"}
      - {section: 9. Results, contents: "09_results/*"}
      - {section: 10. Workflow, contents: "10_workflow/*"}
      - {section: Evidence, contents: "evidence/*"}
      - {section: Appendix. Runtime, contents: "11_runtime/*"}
