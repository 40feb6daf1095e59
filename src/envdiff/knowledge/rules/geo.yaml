# Projections and geometry.

- id: pyproj-2-units
  when: {package.pyproj: ">=2.0"}
  strength: common
  effect: behaviour
  why: pyproj 2 keeps a projection's own units where pyproj 1 converts to metres, and they transform datums differently.
  next: Pass preserve_units, and run both sides on one side of pyproj 2.
  source: https://github.com/pyproj4/pyproj/issues/195

- id: pyproj-bundled-database
  changed: [package.pyproj]
  step: minor
  strength: narrow
  effect: precision
  why: Each pyproj minor release bundles another PROJ, whose database may choose another datum shift.
  next: Compare Transformer.description on the two sides, and pin it with Transformer.from_pipeline.
  source: https://github.com/pyproj4/pyproj/blob/main/docs/history.rst

- id: proj-database
  changed: [library.proj]
  step: minor
  strength: narrow
  effect: precision
  why: Each PROJ release has another EPSG database, which can move transformed points by a metre or more.
  next: Compare the output of projinfo -s SOURCE -t TARGET on the two sides.
  source: https://github.com/OSGeo/PROJ/issues/4380

- id: proj-grids
  when: {library.proj-data: present}
  strength: common
  effect: precision
  why: PROJ shifts datums with grids where they are installed, and with a coarser formula where they are not.
  next: Install proj-data on both sides, or set PROJ_NETWORK=ON on both.
  source: https://github.com/pyproj4/pyproj/blob/main/docs/transformation_grids.rst

- id: geos-3-9-overlay
  when: {library.geos: ">=3.9"}
  calls: [intersection, "*union*", "*difference", overlay]
  strength: common
  effect: behaviour
  why: Intersection, union and difference run on OverlayNG from GEOS 3.9, and on another engine before.
  next: Compare geometries after normalize(), with a tolerance.
  source: https://github.com/libgeos/geos/blob/main/NEWS.md

- id: shapely-1-8-overlay
  when: {package.shapely: ">=1.8"}
  calls: [intersection, "*union*", "*difference", overlay]
  strength: narrow
  effect: behaviour
  why: Shapely's wheels bundle GEOS 3.9 or later, with its own overlay engine, only from 1.8.
  next: Compare shapely.geos.geos_version, and compare geometries after normalize().
  source: https://github.com/shapely/shapely/blob/main/CHANGES.txt

- id: shapely-2-rotated-rectangle
  when: {package.shapely: ">=2.0,<2.0.2"}
  fault: true
  calls: [minimum_rotated_rectangle]
  strength: narrow
  effect: behaviour
  why: Shapely 2.0.0 and 2.0.1 can return the narrowest rectangle from minimum_rotated_rectangle instead of the smallest.
  next: Use shapely 2.0.2 or later.
  source: https://github.com/shapely/shapely/blob/main/docs/release/2.x.rst
