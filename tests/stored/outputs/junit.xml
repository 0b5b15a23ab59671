<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="reductions verify" tests="1" failures="1" errors="0">
    <testcase classname="faulty.py:Faulty" name="faulty.py:Faulty" time="0.109">
      <failure type="incomplete" message="the source instance is a yes, but the constructed instance is a no.">violated: faulty.py:Faulty
Incomplete: the source instance is a yes, but the constructed instance is a no.
Source, vertex-cover (1 vertex, 0 edges, k = 0)
  graph: vertices {0}, no edges
  k: 0
  witness: {}
Target, dominating-set (1 vertex, 0 edges, k = 0)
  graph: vertices {0}, no edges
  k: 0
Evidence for the no: refuted by both PySAT and OR-Tools
Replay: reductions verify faulty.py:Faulty --from counterexample-faulty-Faulty-7526cf41.json
Found after 2 instances, in 0.1 s.</failure>
    </testcase>
  </testsuite>
</testsuites>
