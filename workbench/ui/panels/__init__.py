"""The tabs under the designer. Each draws one kind of result; the arithmetic lives below Qt."""
