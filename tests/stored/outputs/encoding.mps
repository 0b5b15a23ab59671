NAME          instance
ROWS
 N  cost
 L  r1
 L  r2
COLUMNS
    MARKER    'MARKER'                 'INTORG'
    x1        r1        1
    x1        r2        -1
    x2        r2        -1
    x3        r1        1
    x3        r2        -1
    MARKER    'MARKER'                 'INTEND'
RHS
    rhs       r1        1
    rhs       r2        -1
BOUNDS
 BV bounds    x1
 BV bounds    x2
 BV bounds    x3
ENDATA
