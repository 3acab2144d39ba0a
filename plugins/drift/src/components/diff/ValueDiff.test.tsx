import { render, screen } from '@testing-library/react';
import userEvent from '@testing-library/user-event';
import { ValueDiff } from './ValueDiff';

const text = (length, line = index => `line ${index}`) =>
  Array.from({ length }, (_, index) => line(index)).join('\n');
const cells = () => screen.getAllByRole('cell').map(cell => cell.textContent);

it('draws markup in a value as text', () => {
  render(<ValueDiff label="field" desired={undefined} live="<img src=x>" />);
  expect(cells()).toEqual(['not set', '"<img src=x>"']);
  expect(screen.queryByRole('img')).not.toBeInTheDocument();
});

it('folds unchanged lines until asked', async () => {
  render(
    <ValueDiff
      label="field"
      desired={`${text(20)}\nold`}
      live={`${text(20)}\nnew`}
    />,
  );
  expect(screen.getAllByText('line 17')).toHaveLength(2);
  expect(screen.queryByText('line 16')).not.toBeInTheDocument();

  await userEvent.click(
    screen.getByRole('button', { name: 'Show 17 unchanged lines' }),
  );
  expect(screen.getAllByText('line 0')).toHaveLength(2);
  expect(screen.getByText('new')).toBeInTheDocument();
});

it('draws a huge difference in portions', async () => {
  render(
    <ValueDiff
      label="field"
      desired={text(5000)}
      live={text(5000, index => `other ${index}`)}
    />,
  );
  expect(screen.getByText(/compared by position/)).toBeInTheDocument();
  await userEvent.click(screen.getByText('Show more lines (4960 left)'));
  expect(screen.getByText('Show more lines (4760 left)')).toBeInTheDocument();
});
