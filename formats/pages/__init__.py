"""Pages: HTML, XML and WARC in, trees and documents out."""
