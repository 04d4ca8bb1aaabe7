website:
  sidebar:
    collapse-level: 1
    contents:
      - index.ipynb
      - {section: Tutorials, contents: "tutorials/*"}
      - reference.ipynb
      - api.ipynb
      - {section: 0. Runtime, contents: "0_runtime/*"}
      - {section: 1. Graphs, contents: "1_graphs/*"}
      - {section: 2. Feedback arc sets, contents: "2_fas/*"}
      - {section: 3. Exact solutions, contents: "3_exact/*"}
      - {section: 4. Data, contents: "4_data/*"}
      - {section: 5. Scores and searches, contents: "5_scores/*"}
      - {section: 6. Continuous methods, contents: "6_continuous/*"}
      - {section: 7. Workflow, contents: "7_workflow/*"}
      - {section: Evidence, contents: "evidence/*"}
