"""Line diagrams of concept lattices, as DOT, SVG or one offline HTML page."""
