# Icons, desktop integration and packaging.
