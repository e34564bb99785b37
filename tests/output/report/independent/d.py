# %%
ridge_system = ([[15, 13], [13, 22]], [51, 62])
# %%
L = [[15**0.5, 0], [13 / 15**0.5, (22 - 169 / 15) ** 0.5]]
# %%
z = [13.1681, 5.4332]
# %%
w_ridge = [1.9627, 1.6584]
# %%
w_ols = np.linalg.inv(X.T.dot(X)).dot(X.T).dot(y)
# %%
from scipy.linalg import cholesky, solve_triangular
my_L = cholesky(my.X.T.dot(my.X) + my.lam * np.identity(2), lower=True)
my_z = solve_triangular(my_L, my.X.T.dot(my.y), lower=True)
my_w = solve_triangular(my_L.T, my_z)
# %%
def cholesky_factor(A):
    size = A.shape[0]
    out = np.zeros((size, size))
    for row in range(size):
        for col in range(row + 1):
            total = 0
            for k in range(col):
                total += out[row][k] * out[col][k]
            if row == col:
                out[row][col] = (A[row][row] - total) ** 0.5
            else:
                out[row][col] = (A[row][col] - total) / out[col][col]
    return out
# %%
def forward_solve(L, b):
    z = []
    for row in range(len(b)):
        total = sum(L[row][k] * z[k] for k in range(row))
        z.append((b[row] - total) / L[row][row])
    return np.array(z)
# %%
def back_solve(U, z):
    return forward_solve(U[::-1, ::-1], z[::-1])[::-1]
# %%
def ridge_cholesky(X, y, lam):
    factor = cholesky_factor(X.T.dot(X) + lam * np.identity(X.shape[1]))
    return back_solve(factor.T, forward_solve(factor, X.T.dot(y)))
# %%
energy = sqnorm(Xs * ws - ys) / sigma**2 / 2 + sqnorm(ws) / tau**2 / 2
lam_of_prior = sigma**2 / tau**2
# %%
fits = []
for lam in lams:
    fits.append(ridge_cholesky(X_sim, y_sim, lam))
plt.semilogx(lams, fits)
plt.legend(["1", "2", "3", "4", "5"])
plt.xlabel("lambda")
plt.ylabel("w")
# %% [markdown]
# The blue and orange lines start far apart and come together, since the model cannot tell those
# predictors apart. One eigenvalue is really small so adding lambda changes it a lot in relative terms.
# In the end they all die out, meaning we trust the prior completely.
